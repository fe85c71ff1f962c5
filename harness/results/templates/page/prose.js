// Sets a game's docstring as it was meant: with its paragraphs, lists, short lines and code.

// A line this long was most likely broken only to fit the source file.
const FULL_LINE = 60;
const ITEM = /^ {0,3}([-*•]|\d+[.)]) +/;

function prose(text) {
  const fenced = text.split(/^ *```.*\n?/m);
  return fenced.map((part, place) => (place % 2 ? html("pre", {}, part.trimEnd()) : part.split(/\n\s*\n/).map(block)));
}

function block(text) {
  const lines = text.split("\n").filter((line) => line.trim());
  if (!lines.length) return null;
  const firstItem = lines.findIndex((line) => ITEM.test(line));
  if (firstItem === 0) {
    const items = lines.join("\n").split(/\n(?= {0,3}(?:[-*•]|\d+[.)]) )/);
    return html(/^ *\d/.test(lines[0]) ? "ol" : "ul", {}, items.map((item) => html("li", {}, running(item.replace(ITEM, "").split("\n")))));
  }
  const isCode = (line) => /^( {2,}|>>> )/.test(line);
  const end = lines.findIndex((line, place) => place === firstItem || isCode(line) !== isCode(lines[0]));
  if (end > 0) return [lines.slice(0, end), lines.slice(end)].map((part) => block(part.join("\n")));
  return isCode(lines[0]) ? html("pre", {}, lines.join("\n")) : html("p", {}, running(lines));
}

function running(lines) {
  const joined = lines.map((line) => line.trim() + (line.length < FULL_LINE ? "\n" : " ")).join("").trimEnd();
  return joined.split(/`([^`]+)`/).map((part, place) => (place % 2 ? html("code", {}, part) : part));
}
