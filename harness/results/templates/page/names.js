// Shortens long names so that they can still be told apart. A name is cut into parts wherever it stops
// being like another, and each part keeps its start.

const SHORT_PART = 5;

/** A function from each of these names to its parts. */
function splitter(names) {
  const counts = new Map();
  const prefixes = (name) => {
    let prefix = "";
    return ["", ...[...name].map((letter) => (prefix += letter))];
  };
  for (const prefix of names.flatMap(prefixes)) counts.set(prefix, (counts.get(prefix) ?? 0) + 1);
  return (name) => {
    const [letters, sharing] = [[...name], prefixes(name).map((prefix) => counts.get(prefix))];
    const starts = [0];
    for (const fork of range(0, letters.length).filter((place) => sharing[place] > sharing[place + 1])) {
      // A number or a short word stays whole.
      const lead = letters.slice(Math.max(0, fork - 2), fork).join("").match(/[^\p{L}\p{N}]([\p{L}\p{N}]?)$|(\d*)$/u);
      if (fork - starts.at(-1) >= SHORT_PART - 1) starts.push(fork - [...(lead[1] ?? lead[2])].length);
    }
    return starts.map((start, part) => letters.slice(start, starts[part + 1]));
  };
}

const partsOf = splitter([...new Set([...data.bots, ...data.labels].map(({ name }) => name))]);

/** The short parts stay whole, and the others share what is left of the room by their lengths. */
function shortName({ name }) {
  const parts = partsOf(name);
  const isShort = (part) => part.length <= SHORT_PART;
  const [short, long] = [true, false].map((kind) => parts.filter((part) => isShort(part) === kind).flat().length);
  const room = (part) => `max-inline-size:max(${SHORT_PART}ch, (var(--room) - ${short}ch) * ${part.length / long})`;
  const draw = (part) => html("span", { style: !isShort(part) && room(part) }, part.join(""));
  return html("bdi", { class: "cut", title: name }, parts.map(draw));
}
