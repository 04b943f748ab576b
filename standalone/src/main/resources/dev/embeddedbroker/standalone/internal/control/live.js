// Follows a broker by asking for its report again. The broker has escaped all text in it.
"use strict";

const INTERVAL_MS = 500;
const PATIENCE_MS = 2000;

const element = (id) => document.getElementById(id);
let shownReport = "";
let following = new AbortController();
let pressed = false;

const identity = (node) => node.nodeName + " " + (node.dataset?.key ?? "");

// Changes only what differs, so that focus, open sections and a click under way all survive.
function patch(shown, fresh) {
  const candidates = new Map();
  for (const node of shown.childNodes) {
    if (!candidates.has(identity(node))) candidates.set(identity(node), []);
    candidates.get(identity(node)).push(node);
  }
  const wanted = [...fresh.childNodes].map((node) => {
    const same = candidates.get(identity(node))?.shift();
    return same ? update(same, node) : node;
  });
  for (const unused of candidates.values()) unused.forEach((node) => node.remove());
  let next = shown.firstChild;
  for (const node of wanted) {
    // A node that moves loses the focus, so the others move around it.
    if (node === next || node.contains(document.activeElement)) next = node.nextSibling;
    else shown.insertBefore(node, next);
  }
}

function update(shown, fresh) {
  if (shown.nodeType === Node.TEXT_NODE) {
    if (shown.data !== fresh.data) shown.data = fresh.data;
  } else if (!shown.isEqualNode(fresh)) {
    if (shown.nodeName === "DETAILS") fresh.open = shown.open;
    for (const name of shown.getAttributeNames()) {
      if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) {
      if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
    }
    patch(shown, fresh);
  }
  return shown;
}

function showBrokers(brokers, chosen) {
  const links = document.createElement("span");
  for (const broker of brokers) {
    const link = links.appendChild(document.createElement("a"));
    link.href = "#" + broker.id;
    link.dataset.key = broker.id;
    link.textContent = broker.id === "main" ? "Main broker" : broker.name ?? "Broker " + broker.id;
    if (broker.id === chosen) link.setAttribute("aria-current", "page");
  }
  patch(element("brokers"), links);
}

function showReport(html) {
  if (html === shownReport) return;
  shownReport = html;
  const page = new DOMParser().parseFromString(html, "text/html");
  page.querySelectorAll(".topic").forEach((topic) => (topic.open = true));
  element("report-style").textContent ||= page.querySelector("style").textContent;
  patch(element("report"), page.querySelector("main"));
}

function showState(text, lost = false) {
  // A screen reader announces each change.
  if (element("state").textContent !== text) element("state").textContent = text;
  element("state").classList.toggle("lost", lost);
}

const showLost = (why) => showState(why + (shownReport ? ". This is its last report." : "."), true);

// A broker that was just chosen shows even so.
const isPaused = () => shownReport !== "" && (element("paused").checked || String(getSelection()) !== "");

async function get(path, signal) {
  const response = await fetch(location.origin + path, { signal });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

async function refresh(chosen, signal) {
  const brokers = await get("/brokers", signal);
  if (!pressed) showBrokers(brokers, chosen);
  if (!brokers.some((broker) => broker.id === chosen)) {
    throw new Error(shownReport ? `Broker ${chosen} has been closed` : `There is no broker "${chosen}"`);
  }
  const { html } = await get(`/brokers/${chosen}/report`, signal);
  if (!shownReport || !(pressed || isPaused())) showReport(html);
}

async function follow(chosen, signal) {
  while (!signal.aborted) {
    // A frozen process accepts the connection, and never answers.
    const overdue = setTimeout(showLost, PATIENCE_MS, "The broker does not answer");
    try {
      if (!isPaused()) await refresh(chosen, signal);
      showState(isPaused() ? "Paused" : "Live");
    } catch (error) {
      if (!signal.aborted) showLost(error instanceof TypeError ? "The broker does not answer" : error.message);
    }
    clearTimeout(overdue);
    await new Promise((resume) => setTimeout(resume, INTERVAL_MS));
  }
}

function choose() {
  following.abort();
  following = new AbortController();
  shownReport = "";
  getSelection().removeAllRanges();
  element("report").replaceChildren();
  showState("Connecting");
  follow(location.hash.slice(1) || "main", following.signal);
}

// Nothing may move from under the pointer between the two halves of a click.
addEventListener("pointerdown", (event) => (pressed = event.button === 0));
for (const end of ["pointerup", "pointercancel", "contextmenu", "blur"]) addEventListener(end, () => (pressed = false));
addEventListener("hashchange", choose);
choose();
