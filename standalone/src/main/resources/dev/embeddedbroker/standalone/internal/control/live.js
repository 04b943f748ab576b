// Follows a broker by asking for its report again. The broker has escaped all text in it.
"use strict";

const element = (id) => document.getElementById(id);
const chosen = () => decodeURIComponent(location.hash.slice(1)) || "main";
let shownReport = "";
let shownBrokers = "";

async function get(path) {
  const response = await fetch(location.origin + path);
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

function showBrokers(brokers) {
  const key = JSON.stringify([brokers, chosen()]);
  if (key === shownBrokers) return;
  shownBrokers = key;
  element("brokers").replaceChildren(...brokers.map((broker) => {
    const link = document.createElement("a");
    link.href = "#" + broker.id;
    link.textContent = broker.id === "main" ? "Main broker" : "Broker " + broker.id;
    if (broker.id === chosen()) link.setAttribute("aria-current", "page");
    return link;
  }));
}

// A section is known by its topic, since the counts in its summary change.
const nameOf = (section) => section.querySelector("summary").textContent.split(/[: ]/)[0];

function showReport(html) {
  if (html === shownReport) return;
  shownReport = html;
  const page = new DOMParser().parseFromString(html, "text/html");
  const wasOpen = new Map([...document.querySelectorAll("details")].map((each) => [nameOf(each), each.open]));
  page.querySelectorAll("details").forEach((each) => (each.open = wasOpen.get(nameOf(each)) ?? true));
  element("report-style").textContent = page.querySelector("style").textContent;
  element("report").replaceChildren(...page.body.childNodes);
}

function showState(text, lost) {
  element("state").textContent = text;
  element("state").classList.toggle("lost", lost);
}

async function follow() {
  try {
    if (element("paused").checked || String(getSelection())) {
      showState("Paused", false);
    } else {
      showBrokers(await get("/brokers"));
      showReport((await get(`/brokers/${encodeURIComponent(chosen())}/report`)).html);
      showState("Live", false);
    }
  } catch (error) {
    const why = error instanceof TypeError ? "The broker does not answer" : error.message;
    showState(why + ". This is its last report.", true);
  }
  setTimeout(follow, 500);
}

follow();
