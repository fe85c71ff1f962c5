// Building elements. Text only ever becomes text nodes, so nothing in it can be taken for markup.

const data = JSON.parse(document.getElementById("data").textContent);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...flattened(children));
  return element;
}

const flattened = (children) => children.flat(Infinity).filter((child) => child != null && child !== false);
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const replace = (element, ...children) => element.replaceChildren(...flattened(children));

const range = (start, end) => Array.from({ length: Math.max(0, end - start) }, (_, step) => start + step);
const clamp = (number, low, high) => Math.max(low, Math.min(number, high));
const grouped = (number) => number.toLocaleString("en");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const faint = (...children) => html("p", { class: "faint" }, children);
