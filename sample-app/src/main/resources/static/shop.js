// Changes a shop's invoice format, and audits its invoices.
import { $, act, call, clear, onClick, onSubmit, say, write } from './common.js';

const shop = $('#shop');
const form = $('#format');
const field = $('#template');
const audit = $('#audit');
const shopName = () => shop.selectedOptions[0].text;
let requests = 0;

async function loadFormat() {
  const request = ++requests;
  const reply = await call(`shops/${shop.value}/format`).catch(() => null); // The list of orders reports an outage.
  if (reply && request === requests) showFormat(reply.template);
}

function showFormat(template) {
  write($('#in-use'), template);
  if (field.defaultValue !== template) field.defaultValue = template; // What the user has typed stays.
}

async function preview() {
  const name = shopName();
  const { next } = await call(`shops/${shop.value}/format/preview`, { body: { template: field.value } });
  write($('output', form), `In this format, ${name} would go on with ${next}. Nothing is saved yet.`);
}

async function save() {
  const name = shopName();
  const { next } = await call(`shops/${shop.value}/format`, { method: 'PUT', body: { template: field.value } });
  write($('output', form), `Saved. ${name} goes on with ${next}.`);
  await loadFormat();
}

async function runAudit() {
  const name = shopName();
  const { last, findings: { missing, repeated, foreign } } = await call(`shops/${shop.value}/audit`);
  const ranges = missing.map(({ first, last }) => (first === last ? first : `${first} to ${last}`));
  const counted = last === null ? `${name} has not begun this period’s numbers.` : `${name} has counted to ${last} in this period.`;
  const faults = listed('Missing', ranges) + listed('Repeated', repeated);
  const others = listed('Not of this period', foreign);
  if (faults) say(audit, counted + faults + others);
  else write($('output', audit), `${counted} No number is missing or repeated.${others}`);
}

function listed(title, items) {
  return items.length ? ` ${title}: ${items.slice(0, 5).join(', ')}${items.length > 5 ? ' and more' : ''}.` : '';
}

/** Both cards that name a shop name the same one. */
function chooseShop({ target }) {
  for (const select of document.querySelectorAll('.shop')) select.value = target.value;
  showFormat('');
  form.reset();
  [form, audit].forEach(clear);
  loadFormat();
}

for (const select of document.querySelectorAll('.shop')) select.addEventListener('change', chooseShop);
field.addEventListener('input', () => clear(form));
onClick($('[name=preview]', form), () => act(form, preview));
onSubmit(form, () => act(form, save));
onClick($('button', audit), () => act(audit, runAudit));
document.addEventListener('orders', loadFormat);
