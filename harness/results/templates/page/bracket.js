// Reveals a knockout's bracket one stage at a time. The setting `over` holds how many stages' results are shown.

const stages = [...document.querySelectorAll(".stage")];
const [reveal, conceal] = ["reveal", "conceal"].map((id) => document.getElementById(id));

function showBracket(step = 0) {
  const over = clamp((parseInt(here.settings.get("over")) || 0) + step, 0, stages.length - 1);
  if (step) keepSetting("over", over > 0 && `${over}`);
  stages.forEach((stage, place) => {
    stage.classList.toggle("unplayed", place === over);
    stage.classList.toggle("unknown", place > over);
  });
  reveal.disabled = over === stages.length - 1;
  reveal.textContent = reveal.disabled ? "All revealed" : `Reveal the ${stages[over].firstElementChild.textContent.toLowerCase()}`;
  conceal.disabled = over === 0;
}

if (stages.length) {
  for (const meeting of document.querySelectorAll(".meeting")) {
    const names = [...meeting.querySelectorAll("bdi")].map((name) => name.textContent);
    if (names.length === 2) meeting.append(html("a", { href: address("pair", "overall", ...names), "aria-label": "Their games" }));
  }
  [reveal.onclick, conceal.onclick] = [() => showBracket(1), () => showBracket(-1)];
  // These are the keys that a presenter's remote control sends.
  addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
    if (!step || event.altKey || event.metaKey || !reveal.checkVisibility()) return;
    event.preventDefault();
    showBracket(step);
  });
}
