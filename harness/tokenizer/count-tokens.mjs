// Reads a JSON array of strings from stdin, and prints how many o200k tokens each has.
import { json } from 'node:stream/consumers';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

console.log(JSON.stringify((await json(process.stdin)).map((text) => countTokens(text))));
