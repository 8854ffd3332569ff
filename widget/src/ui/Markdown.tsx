/** Notes and comments. Only tokens become elements, so HTML stays text, and an image is a link to it. */
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { host } from "../state/host";

const OPENS = /^(https?:\/\/|mailto:)/i;

function link(href: string, words: ComponentChildren) {
  if (!OPENS.test(href)) return words;
  function openByHost(event: Event) {
    event.preventDefault();
    host.openLink?.(href);
  }
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer" onClick={host.openLink && openByHost}>
      {words}
    </a>
  );
}

const tableRow = (cells: Tokens.TableCell[]) =>
  h(
    "tr",
    null,
    cells.map((cell) => h(cell.header ? "th" : "td", null, draw(cell.tokens))),
  );

function drawToken(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "paragraph":
      return <p dir="auto">{draw(token.tokens)}</p>;
    case "heading":
      return (
        <p dir="auto">
          <strong>{draw(token.tokens)}</strong>
        </p>
      );
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return h(token.type, null, draw(token.tokens));
    case "list":
      return h(token.ordered ? "ol" : "ul", { start: token.start || undefined }, draw(token.items));
    case "list_item":
      return (
        <li dir="auto" class={token.task ? "task" : ""}>
          {draw(token.tokens)}
        </li>
      );
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return h("table", null, h("tbody", null, [token.header, ...token.rows].map(tableRow)));
    case "code":
      return <pre>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "link":
      return link(token.href, draw(token.tokens));
    case "image":
      return link(token.href, token.text || token.href);
    case "br":
    case "hr":
      return h(token.type, null);
    case "text":
      return token.tokens ? draw(token.tokens) : token.text;
    case "escape":
      return token.text;
    case "space":
      return null;
    default:
      return token.raw;
  }
}

const draw = (tokens: Token[]): ComponentChildren[] => (tokens as MarkedToken[]).map(drawToken);

function drawText(text: string): ComponentChildren {
  try {
    return draw(Lexer.lex(text));
  } catch {
    return text; // Nested too deep to be read.
  }
}

export const Markdown = ({ text }: { text: string }) => (
  <div class="markdown">{useMemo(() => drawText(text), [text])}</div>
);

function wordsOf(token: Token): string {
  const inner: Token[] | undefined = "items" in token ? token.items : "tokens" in token ? token.tokens : undefined;
  const words = inner?.map(wordsOf).join("") ?? ("text" in token ? token.text : " ");
  return ["list_item", "heading", "paragraph"].includes(token.type) ? `${words} ` : words;
}

/** For a row's one line of notes. */
export const withoutMarkup = (text: string) => Lexer.lex(text).map(wordsOf).join("").trim();
