// The page's scripts share one scope, so they are linted as the one script that they become.

import { readdirSync, readFileSync } from "node:fs";
import { ESLint } from "eslint";

const folder = new URL("../../src/report/html/", import.meta.url);
const scripts = readdirSync(folder).filter((name) => name.endsWith(".js"));
const joined = scripts.map((name) => readFileSync(new URL(name, folder), "utf8")).join("");
const eslint = new ESLint();
const results = [...(await eslint.lintText(joined)), ...(await eslint.lintFiles("."))];
console.log((await eslint.loadFormatter()).format(results));
process.exitCode = Number(results.some(({ messages }) => messages.length));
