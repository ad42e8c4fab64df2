"use strict";

const byId = (id) => document.getElementById(id);

function setUpTheme() {
  const button = byId("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
  const show = () => button.setAttribute("aria-pressed", isDark());
  button.addEventListener("click", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    show();
  });
  system.addEventListener("change", show);
  show();
}

function setUpTable() {
  // Laying out thousands of rows on each key press is what would make the page slow.
  const FIRST_ROWS = 100;
  const body = document.querySelector("tbody");
  const headers = [...document.querySelectorAll("thead th")];
  const ranked = [...body.rows];
  const collator = new Intl.Collator(undefined, { numeric: true });
  let rows = ranked;
  let limit = FIRST_ROWS;

  function render() {
    const words = byId("search").value.toLowerCase().split(/\s+/);
    const standing = byId("standing").value;
    const candidatesOnly = byId("candidates")?.checked;
    const matching = rows.filter(
      ({ dataset }) =>
        words.every((word) => dataset.words.includes(word)) &&
        (!standing || dataset.standing === standing) &&
        (!candidatesOnly || "candidate" in dataset),
    );
    body.replaceChildren(...matching.slice(0, limit));
    const count = (number) => number.toLocaleString("en");
    byId("count").textContent = `${count(matching.length)} of ${count(rows.length)}`;
    byId("more").hidden = matching.length <= limit;
    byId("more").textContent = `Show all ${count(matching.length)}`;
  }

  function sortBy(header) {
    const current = header.getAttribute("aria-sort");
    const descending = current ? current === "ascending" : header.classList.contains("number");
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const keyed = ranked.map((row) => {
      const cell = row.cells[header.cellIndex];
      const numeric = "sort" in cell.dataset;
      return { row, numeric, key: numeric ? cell.dataset.sort : cell.textContent };
    });
    const compare = (a, b) => (a.numeric ? a.key - b.key : collator.compare(a.key, b.key));
    // Empty cells go last in both directions.
    keyed.sort((a, b) => !a.key - !b.key || (descending ? compare(b, a) : compare(a, b)));
    rows = keyed.map(({ row }) => row);
    render();
  }

  headers.forEach((header) => header.addEventListener("click", () => sortBy(header)));
  document.querySelector(".filters").addEventListener("input", render);
  byId("standing").addEventListener("change", render);
  byId("more").addEventListener("click", () => {
    limit = Infinity;
    body.classList.add("all");
    render();
    body.rows[FIRST_ROWS].querySelector("a").focus();
  });
  body.addEventListener("click", ({ target }) => {
    if (!target.closest("a") && getSelection().isCollapsed) {
      target.closest("tr")?.querySelector("a").click();
    }
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && !event.target.closest("input, dialog")) {
      event.preventDefault();
      byId("search").focus();
    }
  });
  render();
}

// The open model is in the address, so that a link to it can be shared and Back closes it.
function setUpDetails() {
  const dialog = byId("detail");
  const isModel = (hash) => hash?.startsWith("#model/");
  let shown;
  let opener;

  function show() {
    const source = isModel(location.hash) && byId(location.hash.slice(1));
    if (!source) {
      dialog.close();
      return;
    }
    if (source !== shown) {
      // This is the page's own markup, in which every name was escaped when the page was written.
      dialog.querySelector("article").innerHTML = source.textContent;
      dialog.querySelector("h2").id = "detail-title";
      shown = source;
    }
    if (!dialog.open) {
      dialog.showModal();
      dialog.scrollTop = 0;
    }
  }

  // A change of address can take the focus off the link, so the link is remembered and gets it back on closing.
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (isModel(link?.hash) && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      opener = link;
      location.hash = link.hash;
      show();
    }
  });
  addEventListener("hashchange", show);
  dialog.addEventListener("close", () => {
    if (!dialog.open) {
      opener?.focus({ preventScroll: true });
    }
    if (!dialog.open && isModel(location.hash)) {
      history.replaceState(null, "", location.href.split("#")[0]);
    }
  });
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog) {
      dialog.close();
    } else if (target.matches(".copy")) {
      copy(target);
    }
  });
  document.addEventListener("DOMContentLoaded", () => {
    // A model that was opened early may have been only partly read.
    shown = null;
    show();
  });
}

async function copy(button) {
  const code = button.parentElement.querySelector("code");
  const exact = code.dataset.exact;
  let outcome = "Copied";
  try {
    await navigator.clipboard.writeText(exact ? decodeURIComponent(exact) : code.textContent);
  } catch {
    // A page served over plain HTTP, or in a frame, has no clipboard to write to.
    code.closest("details").open = true;
    getSelection().selectAllChildren(code);
    outcome = document.execCommand("copy") ? "Copied" : "Selected";
  }
  button.textContent = byId("announcer").textContent = outcome;
  setTimeout(() => {
    button.textContent = "Copy";
    byId("announcer").textContent = "";
  }, 2000);
}

setUpTheme();
setUpTable();
setUpDetails();
performance.mark("usable");
