import { addTurn } from "../support/chat-samples.ts";
import { expect, showProbe, test } from "../support/fixtures.ts";

const TURNS = 64;

test("history pages in with no jump, far rows are dropped, and a started app stays alive", async ({
  page,
  chat,
  open,
}) => {
  const [call, done] = showProbe();
  await open({
    script: ({ userText, messages }) => {
      if (userText !== "Show") return { text: "a\n\nb\n\nc" };
      return messages.at(-1)?.role === "user" ? call! : done!;
    },
    probe: {},
    props: { threadId: "long" },
  });
  for (let turn = 0; turn < TURNS; turn++) await addTurn(page, "long", turn === 1 ? "Show" : `Turn ${turn}`);
  await page.reload();
  const asked = chat.messages("user");
  await expect(asked.last()).toBeInViewport();
  await expect(asked).toHaveCount(10);

  // Scrolls a frame at a time, and reports how far any row strayed from where the scrolling should have left it.
  const scroll = (step: number, until: string) =>
    chat.root.getByRole("log").evaluate(
      async (log, [step, until]) => {
        const messages = () => [...log.querySelectorAll("[data-oriel-message=user]")];
        const topOf = (element: Element) => element.getBoundingClientRect().top;
        const isInView = (element: Element) => topOf(element) > 0 && topOf(element) < innerHeight;
        let [strayed, most] = [0, 0];
        while (!messages().some((message) => message.textContent === until && isInView(message))) {
          log.scrollBy(0, step);
          const row = messages().find(isInView)!;
          const top = topOf(row);
          await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
          await new Promise((resolve) =>
            requestAnimationFrame(() => new ResizeObserver((_, self) => resolve(self.disconnect())).observe(log)),
          );
          strayed = Math.max(strayed, Math.abs(topOf(row) - top));
          most = Math.max(most, messages().length);
        }
        return { strayed, most };
      },
      [step, until] as const,
    );

  const up = await scroll(-500, "Turn 4");
  expect(up.strayed).toBeLessThan(2);
  expect(up.most).toBeLessThan(TURNS / 2);
  await chat.root.getByRole("log").press("Home");
  const app = await chat.appFrame();
  await app.getByLabel("Note").fill("Kept");

  expect((await scroll(500, "Turn 40")).strayed).toBeLessThan(2);
  await chat.button("Jump to the latest").click();
  await expect(asked.last()).toHaveText(`Turn ${TURNS - 1}`);
  await expect(asked.last()).toBeInViewport();
  await expect(chat.app()).toBeHidden();
  expect(await app.getByLabel("Note").inputValue()).toBe("Kept");

  await scroll(-500, "Turn 0");
  const drawn = await chat.root.getByRole("log").evaluateHandle((log) => {
    // On a busy page the jump's own scroll event comes before React has rendered. Here it always does.
    log.scrollTo = (options: any) => {
      Reflect.deleteProperty(log, "scrollTo");
      log.scrollTo(options);
      log.dispatchEvent(new Event("scroll"));
    };
    const texts = new Set<string | null>();
    new MutationObserver(() => {
      for (const message of log.querySelectorAll("[data-oriel-message=user]")) texts.add(message.textContent);
    }).observe(log, { childList: true, subtree: true });
    return texts;
  });
  await chat.ask("From the top");
  await expect(asked.filter({ hasText: "From the top" })).toBeInViewport();
  expect(await drawn.evaluate((texts) => [...texts])).not.toContain(`Turn ${TURNS / 2}`);
});
