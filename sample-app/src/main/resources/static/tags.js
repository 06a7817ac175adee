// Shows each tag's state and count from Actuator, and takes IDs over the starter's own route.
import { $, act, call, onClick, watch, write } from './common.js';

const STATES = {
  issuing: 'Working',
  'on-buffer': 'Database down: using numbers in memory',
  unavailable: 'Database down',
  exhausted: 'No numbers left',
  stopped: 'Stopped: see the server’s log',
  stale: 'Out of date',
};
const cards = document.querySelectorAll('[data-tag]');

async function loadTags() {
  let tags;
  try {
    ({ tags } = await call('actuator/ids', { seconds: 3 }));
  } finally {
    for (const card of cards) {
      const tag = tags?.[card.dataset.tag];
      card.dataset.state = tag?.state ?? 'stale';
      write($('.state', card), STATES[card.dataset.state]);
      if (tag) write($('.taken', card), `${tag.issued.toLocaleString('en')} taken`);
    }
  }
}

async function takeTen(card) {
  const { ids } = await call(`sequence/getSequence?prefix=${card.dataset.tag}&count=10`);
  write($('output', card), ids.join(', '));
}

for (const card of cards) {
  if ($('button', card)) onClick($('button', card), () => act(card, () => takeTen(card)));
}
watch(loadTags, $('#problem'), 'This page is out of date, and keeps trying.');
