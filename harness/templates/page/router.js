// Shows the view that the address names, so that every view has a link and the back button works.

const knownLabel = (label) => (blocks.has(label) ? label : firstLabel);

/** For each view that is built on request: the tab that it belongs under, and what builds it. */
const builtViews = new Map([
  ["head-to-head", ["head-to-head", (label, ...corner) => heatView(knownLabel(label), ...corner)]],
  ["pair", ["head-to-head", pairView]],
  ["games", ["games", gamesView]],
  ["game", ["games", gameView]],
  ["bot", ["standings", botView]],
]);

function addressParts() {
  try {
    return location.hash.slice(1).split("/").map(decodeURIComponent);
  } catch {
    return [];
  }
}

function route() {
  const [name, ...parts] = addressParts();
  const [tab, build] = builtViews.get(name) ?? [name === "about" ? name : "standings"];
  const nothing = html("p", { class: "notice" }, "This link leads to nothing on the page. Is it from another tournament?");
  replace(document.getElementById("built-view"), build && (build(...parts) ?? nothing));
  if (!build && tab === "standings") showStandings(knownLabel(parts[0]));
  for (const view of document.querySelectorAll(".view")) view.classList.toggle("shown", view.id === `${build ? "built" : tab}-view`);
  for (const link of document.querySelectorAll("#views a")) link.ariaCurrent = link.hash === `#${tab}` ? "page" : null;
}

addEventListener("hashchange", () => {
  route();
  document.querySelector("main").focus({ preventScroll: true });
  scrollTo(0, 0);
});
route();
