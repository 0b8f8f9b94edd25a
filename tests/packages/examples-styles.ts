import { expect, type Page } from "@playwright/test";

/** What a reset or a leaking rule would change. */
const PROPERTIES = `display position box-sizing margin padding border-width border-radius outline-style color
  background-color font-family font-size font-weight line-height letter-spacing text-align text-decoration-line
  list-style-type cursor`.split(/\s+/);

/** Elements that the examples lack, and that a product has. */
const PLAIN = "<p><a href='#'>a</a> <code>b</code> <button>c</button> <textarea></textarea></p><ul><li>d</li></ul>";

/** The computed styles inside and outside the chat, before and after the rules of one side are deleted. */
function stylesWithout(page: Page, side: "chat" | "page") {
  return page.evaluate(
    ([side, properties, plain]) => {
      document.body.insertAdjacentHTML("beforeend", plain);
      const all = [...document.querySelectorAll("html, body, body *:not(svg, svg *)")];
      const shown = all.filter((element) => element.checkVisibility());
      const read = () => {
        const styles = { chat: [] as string[], page: [] as string[] };
        for (const element of shown) {
          const style = getComputedStyle(element);
          const name = `${element.localName}.${element.className}`;
          const values = properties.map((property) => `${name} ${property}: ${style.getPropertyValue(property)}`);
          styles[element.closest("[data-oriel-chat]") ? "chat" : "page"].push(...values);
        }
        return styles;
      };
      // The page gives the chat its size, which is no leak.
      const frame = document.querySelector("[data-oriel-chat]")!.parentElement!;
      frame.style.cssText = "box-sizing: content-box; flex: none; width: 700px; height: 600px";

      const before = read();
      for (const sheet of document.styleSheets) {
        // A bundler may join both sides in one sheet, and a rule of the chat's that leaks need not name it.
        const isChats = [...sheet.cssRules].map((rule) => rule.cssText.includes("oriel"));
        const [first, last] = [isChats.indexOf(true), isChats.lastIndexOf(true)];
        for (let at = isChats.length - 1; at >= 0; at--) {
          if ((at >= first && at <= last) === (side === "chat")) sheet.deleteRule(at);
        }
      }
      return { before, after: read() };
    },
    [side, PROPERTIES, PLAIN] as const,
  );
}

/** Neither side looks different without the other's rules. `reload` brings the page back in between. */
export async function expectStylesApart(page: Page, reload: () => Promise<void>) {
  const sides = [
    ["page", "chat"],
    ["chat", "page"],
  ] as const;
  for (const [removed, kept] of sides) {
    await reload();
    const { before, after } = await stylesWithout(page, removed);
    expect(after[removed]).not.toEqual(before[removed]);
    expect(after[kept]).toEqual(before[kept]);
  }
}
