import { posix } from "node:path";
import GithubSlugger from "github-slugger";
import { files, find, type Page, pageOf, pages, plainText } from "./pages.ts";

const REPOSITORY_PATH = /^(packages|lab|examples|scenarios|scripts|tests|docs|\.ci|\.github)\/[\w./[\]-]*$/;

function exists(path: string): boolean {
  const folder = posix.join(path, "/");
  return folder === "./" || files.some((file) => file === path || file.startsWith(folder));
}

function anchorsOf(page: Page): string[] {
  const slugger = new GithubSlugger();
  return find(page, "heading").map((heading) => slugger.slug(plainText(heading)));
}

/** Where a relative link leads. */
export function targetOf(page: Page, url: string) {
  const [file, anchor] = decodeURIComponent(url).split("#");
  return { path: file ? posix.join(posix.dirname(page.path), file) : page.path, anchor };
}

function resolves(page: Page, url: string): boolean {
  if (URL.canParse(url)) return true;
  const { path, anchor } = targetOf(page, url);
  if (path !== page.path && !exists(path)) return false;
  if (!anchor || !path.endsWith(".md")) return true;
  return anchorsOf([page, ...pages].find((other) => other.path === path) ?? pageOf(path)).includes(anchor);
}

/** The links, images and paths in backticks that lead nowhere. Addresses on the web are not fetched. */
export function brokenLinks(page: Page): string[] {
  const links = find(page, "link", "image").map(({ href }) => href);
  const paths = find(page, "codespan").map(({ text }) => text);
  return [
    ...links.filter((url) => !resolves(page, url)),
    ...paths.filter((path) => REPOSITORY_PATH.test(path) && !exists(path)),
  ].map((target) => `${page.path}: ${target}`);
}
