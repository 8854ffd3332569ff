// Reads [{text, ...options}] as JSON, and writes what the parser makes of each.
import { readFileSync } from "node:fs";
import { parse } from "../../widget/src/quick-add/parse";

const requests = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(requests.map(({ text, ...options }) => parse(text, options))));
