import type { ReadingOptions } from "@oriel/canvas/data";
import { type Command, InvalidArgumentError, Option } from "commander";
import { collect } from "../commands/options.ts";

type Types = NonNullable<ReadingOptions["types"]>;

interface Settling extends Omit<ReadingOptions, "types"> {
  type?: Types;
}

/** Its own settling flags are those after the last `--data`. */
export interface DataFlags extends Settling {
  data?: string[];
  /** The settling flags before each `--data`. */
  before?: Settling[];
}

function parseType(value: string, earlier: Types = {}): Types {
  const [, column, type] = /^(.+)=(string|number|boolean|date|timestamp)$/.exec(value) ?? [];
  if (!column) throw new InvalidArgumentError("Write COLUMN=TYPE, with string, number, boolean, date or timestamp.");
  return { ...earlier, [column]: type as Types[string] };
}

function parseLine(value: string): number {
  if (/^[1-9]\d{0,8}$/.test(value)) return Number(value);
  throw new InvalidArgumentError("Give a line number, from 1.");
}

/** Adds `--data`, and the flags that settle a file that can be read in two ways. */
export function withDataOptions(command: Command): Command {
  command.option(
    "--data <source>",
    "a CSV, TSV, Parquet, JSON or JSON Lines file, or postgres://host/database#table (repeatable)",
    collect,
  );
  const settling = [
    new Option("--decimal <mark>", "the decimal mark in numbers such as 1.234").choices(["point", "comma"]),
    new Option("--date-order <order>", "the order of dates such as 03/04/2026").choices(["dmy", "mdy", "ymd"]),
    new Option("--type <column=type>", "string, number, boolean, date or timestamp (repeatable)").argParser(parseType),
    new Option("--missing <word>", "a word that stands for a missing value (repeatable)").argParser(collect),
    new Option("--header-line <line>", "the line that names the columns").argParser(parseLine),
    new Option("--totals <choice>", 'what to do with rows labelled "Total"').choices(["keep", "drop"]),
    new Option("--encoding <name>", "of CSV files, such as windows-1252 (default: utf-8)"),
  ];
  for (const option of settling)
    command.addOption(
      option.helpGroup("If a file can be read in two ways (after its --data, or before the first for all files):"),
    );
  return command.on("option:data", () => {
    const names = settling.map((option) => option.attributeName());
    const given = Object.fromEntries(names.map((name) => [name, command.getOptionValue(name)]));
    command.setOptionValue("before", [...(command.getOptionValue("before") ?? []), given]);
    for (const name of names) command.setOptionValue(name, undefined);
  });
}

/** The flags before the first `--data` hold for every file, and those after a `--data` for that file. */
export function optionsFor(file: string, flags: DataFlags): ReadingOptions {
  const [all = {}, ...each]: Settling[] = [...(flags.before ?? [{}]), flags];
  const own = each[flags.data?.lastIndexOf(file) ?? 0] ?? flags;
  const either = <Name extends keyof Settling>(name: Name) => own[name] ?? all[name];
  return {
    types: { ...all.type, ...own.type },
    missing: [...(all.missing ?? []), ...(own.missing ?? [])],
    decimal: either("decimal"),
    dateOrder: either("dateOrder"),
    headerLine: either("headerLine"),
    totals: either("totals"),
    encoding: either("encoding"),
  };
}

const forShell = (word: string) => (/^[\p{L}\d_=.,/-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Reading options as a command's arguments. */
export function asArguments({ types = {}, missing = [], ...rest }: ReadingOptions): string[] {
  return [
    ...Object.entries(types).flatMap(([column, type]) => ["--type", `${column}=${type}`]),
    ...missing.flatMap((word) => ["--missing", word]),
    ...Object.entries(rest).flatMap(([name, value]) =>
      value === undefined ? [] : [`--${name.replace(/[A-Z]/, "-$&").toLowerCase()}`, String(value)],
    ),
  ];
}

/** The same as they are typed in a shell. */
export const asFlags = (options: ReadingOptions) => asArguments(options).map(forShell).join(" ");
