import { useLayoutEffect, useSyncExternalStore } from "react";
import { useStored } from "../use-stored.ts";

export type Theme = "light" | "dark";

const systemDark = matchMedia("(prefers-color-scheme: dark)");

function onSystemChange(listener: () => void) {
  systemDark.addEventListener("change", listener);
  return () => systemDark.removeEventListener("change", listener);
}

/** Follows the system's theme, until the person picks one. */
export function useTheme() {
  const [picked, pick] = useStored("theme");
  const isSystemDark = useSyncExternalStore(onSystemChange, () => systemDark.matches);
  const dark = picked ? picked === "dark" : isSystemDark;
  const theme: Theme = dark ? "dark" : "light";
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return { theme, toggleTheme: () => pick(dark ? "light" : "dark") };
}
