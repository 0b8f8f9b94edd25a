export const STYLES = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f7f8fa, #0b0c0e);
  --surface: light-dark(#fff, #141518);
  --hover: light-dark(#1a1c210a, #ffffff0d);
  --line: light-dark(#e4e5ea, #2b2d34);
  --edge: light-dark(#cfd1d9, #3f424c);
  --text: light-dark(#1a1c21, #ecedf0);
  --muted: light-dark(#5f6470, #9ba0ab);
  --accent: light-dark(#3d56d6, #8fa2ff);
  --good: light-dark(#187a4b, #58c98f);
  --bad: light-dark(#c0322b, #f2867f);
}
* { box-sizing: border-box; margin: 0; }
[hidden] { display: none !important; }
body { background: var(--page); color: var(--text); font: 13px/20px system-ui, sans-serif; overflow-wrap: anywhere; }
main { display: grid; grid-template-columns: minmax(0, 1fr); gap: 28px; max-width: 720px; margin: auto; padding: 40px 16px; }
main > button { justify-self: center; }
body:has(> main.narrow) { display: grid; place-items: center; min-height: 100dvh; padding: 16px; font-size: 15px; line-height: 1.5; }
main.narrow { gap: 16px; width: 100%; max-width: 440px; padding: clamp(20px, 6vw, 32px); border: 1px solid var(--line); border-radius: 12px; background: var(--surface); }
.narrow .field { flex-direction: column; gap: 12px; }
.narrow :is(input, button) { min-height: 44px; border-radius: 8px; }
.narrow > :empty { margin-top: -16px; }
header { display: flex; flex-wrap: wrap; align-items: start; gap: 12px 24px; }
header > div { display: grid; flex: 1 1 280px; gap: 4px; }
h1 { font-size: 20px; line-height: 28px; font-weight: 600; }
h2, h3, strong { font-size: inherit; font-weight: 600; }
h2 { margin-bottom: 8px; outline: 0; }
small { display: block; color: var(--muted); font-size: 12px; }
code { font: 12px/20px ui-monospace, monospace; white-space: pre-wrap; }
ul, ol { padding: 0; list-style: none; }
:is(a, button, input):focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
input:focus-visible { outline-offset: -1px; }
button, .button, input { height: 28px; padding: 0 10px; border: 1px solid var(--edge); border-radius: 6px; background: var(--surface); color: inherit; font: inherit; }
button, .button { display: inline-flex; flex: none; align-items: center; justify-content: center; font-weight: 500; text-decoration: none; cursor: pointer; }
:is(button, .button):hover { border-color: var(--muted); }
.primary, .primary:hover { border-color: transparent; background: var(--accent); color: var(--surface); }
.danger { border-color: var(--bad); color: var(--bad); }
.panel { border: 1px solid var(--line); border-radius: 10px; background: var(--surface); }
.panel > li:not([hidden]) ~ li { border-top: 1px solid var(--line); }
.blank { padding: 24px 16px; color: var(--muted); text-align: center; }
.muted { color: var(--muted); }
.failure { color: var(--bad); }
.unseen, .trouble:empty { position: absolute; overflow: hidden; width: 1px; height: 1px; clip-path: inset(50%); }
.trouble:not(:empty) { position: sticky; z-index: 1; top: 8px; padding: 8px 12px; border: 1px solid var(--bad); border-radius: 8px; background: var(--surface); color: var(--bad); }
.choices { display: flex; flex-wrap: wrap; gap: 4px; margin-bottom: 8px; }
.choices label { position: relative; padding: 4px 10px; border-radius: 6px; color: var(--muted); font-weight: 500; }
.choices label:hover { background: var(--hover); }
.choices label:has(:checked) { background: color-mix(in srgb, var(--text) 8%, transparent); outline: 1px solid transparent; color: var(--text); }
.choices input { position: absolute; inset: 0; width: 100%; height: 100%; border: 0; background: none; appearance: none; cursor: pointer; }
.steps { counter-reset: step; }
.steps > li { position: relative; padding: 16px 16px 16px 48px; counter-increment: step; }
.steps > li::before { content: counter(step); position: absolute; left: 16px; width: 20px; border-radius: 50%; box-shadow: 0 0 0 1px var(--line); color: var(--muted); font-size: 11px; font-weight: 600; text-align: center; }
.steps h3 + *, .steps ol > li + li { margin-top: 4px; }
.steps ol { padding-left: 18px; list-style: lower-alpha; }
.steps ol > li::marker { color: var(--muted); }
.steps form { margin-top: 12px; }
form label { display: block; margin-bottom: 4px; font-weight: 500; }
.field, .actions { display: flex; gap: 8px; }
.field input { flex: 1; min-width: 0; }
.copyable { position: relative; display: flex; align-items: start; gap: 8px; }
.copyable > :first-child { flex: 1; min-width: 0; padding: 2px 0; }
.copyable button { width: 64px; height: 24px; padding: 0; font-size: 12px; }
.steps .copyable { margin: 8px 0; padding: 4px 4px 4px 10px; border-radius: 8px; background: var(--hover); }
.prompts li { padding: 8px 8px 8px 16px; }
.rows li { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; padding: 8px 8px 8px 16px; }
.rows li > div { flex: 1 1 180px; min-width: 0; }
.status:not(:empty) { display: flex; gap: 8px; margin-top: 8px; color: var(--muted); }
.status:not(:empty)::before { content: ""; flex: none; width: 8px; height: 8px; margin-top: 6px; border-radius: 50%; background: currentColor; }
.status[data-tone="good"] { color: var(--good); }
.status[data-tone="bad"] { color: var(--bad); }
@media (prefers-reduced-motion: no-preference) {
  .status[data-tone="busy"]::before { animation: pulse 1s infinite alternate; }
}
@keyframes pulse { to { opacity: 0.25; } }
@media (pointer: coarse) {
  button, .button, .field input { min-height: 36px; }
  .field input { font-size: 16px; }
  .choices label { padding-block: 8px; }
  .copyable { align-items: center; }
}
@media (max-width: 480px) {
  main { padding-top: 24px; }
  .steps > li { padding: 12px; }
  .steps > li::before { left: 12px; }
  .steps .copyable { flex-wrap: wrap; justify-content: end; }
  .steps .copyable > :first-child { flex-basis: 200px; }
  .steps h3 { margin-bottom: 8px; padding-left: 28px; }
}
`;
