// Keeps the reader's place through Back and a reload. The address holds the view and its settings, as in
// #standings/othello?find=ada, and the history's entry holds the scrolling and the focus.

const FOCUSABLE = "a, button, input, select, summary, [tabindex]";
// Browsers ignore a page that rewrites its address about 100 times in 10 seconds.
const [MOST_WRITES, WRITE_WINDOW_MS, SETTLE_MS] = [60, 10_000, 200];

const address = (...parts) => `#${parts.map(encodeURIComponent).join("/")}`;
let here;
let [recentWrites, pendingWrite] = [0, null];

/** Reads the address into `here`. */
function readAddress() {
  const [path, query] = location.hash.split("?");
  clearTimeout(pendingWrite);
  here = { path: path || "#", settings: new URLSearchParams(query) };
}

function viewParts() {
  try {
    return here.path.slice(1).split("/").map(decodeURIComponent);
  } catch {
    return [];
  }
}

/** An address with the current view's settings. */
const withSettings = (path) => (here.settings.size ? `${path}?${here.settings}` : path);

/** Keeps one of the view's settings. An empty one is left out of the address. */
function keepSetting(name, value) {
  if (value) here.settings.set(name, value);
  else here.settings.delete(name);
  keepPlace();
}

/** Changes the parts of the view's address, without adding to the history. */
function keepPath(path) {
  here.path = path;
  keepPlace();
}

const onShow = (selector) =>
  [...document.querySelectorAll(selector)].filter((element) => !element.closest(".view:not(.shown), .block:not(.shown)"));

function writePlace(focused = document.activeElement) {
  const place = { top: scrollY, lefts: onShow(".scroll").map((box) => box.scrollLeft), focus: onShow(FOCUSABLE).indexOf(focused) };
  const target = withSettings(here.path);
  clearTimeout(pendingWrite);
  history.replaceState(place, "", target === "#" ? undefined : target);
  recentWrites++;
  setTimeout(() => recentWrites--, WRITE_WINDOW_MS);
}

function keepPlaceSoon() {
  clearTimeout(pendingWrite);
  pendingWrite = setTimeout(writePlace, SETTLE_MS);
}

const keepPlace = () => (recentWrites < MOST_WRITES ? writePlace() : keepPlaceSoon());

/** Returns whether the reader has been at this entry of the history before. */
function restorePlace() {
  if (!history.state) return false;
  const { top, lefts, focus } = history.state;
  onShow(".scroll").forEach((box, place) => (box.scrollLeft = lefts[place] ?? 0));
  onShow(FOCUSABLE)[focus]?.focus({ preventScroll: true });
  scrollTo(0, top);
  return true;
}

history.scrollRestoration = "manual";
readAddress();
document.addEventListener("scroll", keepPlaceSoon, { capture: true });
document.addEventListener("focusin", keepPlaceSoon);
addEventListener("beforeunload", () => writePlace());
// Not every browser gives the focus to a link that is clicked.
document.addEventListener("click", ({ target }) => target.closest("a") && writePlace(target.closest("a")));

document.getElementById("theme").addEventListener("click", () => {
  const style = document.documentElement.style;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
  try {
    localStorage.setItem("umatobi-theme", style.colorScheme);
  } catch {
    // A course system may show the page in a frame that has no storage.
  }
});
