// Lists the latest orders, and invoices them. Announces each list as the event "orders".
import { $, act, call, copyOf, onClick, say, watch, write } from './common.js';

const PAGE = 5;
const list = $('#orders');
let wanted = PAGE;
let requests = 0;

export async function loadOrders() {
  const request = ++requests;
  const reply = await call(`orders?limit=${wanted + 1}`); // The extra one tells whether there are older orders.
  if (request !== requests) return;
  const orders = reply.slice(0, wanted);
  const hasOlder = reply.length > wanted;
  const leaving = [...list.children].filter((row) => !orders.some((order) => order.id === row.id));
  if (hasOlder && leaving.some((row) => row.contains(document.activeElement))) return showOlder();

  // A row that stays is never moved, since that would take its focus away.
  for (const row of leaving) row.remove();
  orders.forEach((order, index) => {
    fill(document.getElementById(order.id) ?? list.insertBefore(newRow(order), list.children[index]), order);
  });
  if (!hasOlder && document.activeElement === $('#older')) list.lastElementChild?.focus();
  $('#older').hidden = !hasOlder;
  $('#no-orders').hidden = orders.length > 0;
  document.dispatchEvent(new CustomEvent('orders', { detail: orders }));
}

function showOlder() {
  wanted += PAGE;
  return loadOrders();
}

function newRow(order) {
  const row = copyOf('#order-row');
  row.id = order.id;
  for (const button of row.querySelectorAll('button')) onClick(button, () => act(row, () => invoice(row, button.name === 'fail')));
  return row;
}

async function invoice(row, fail) {
  try {
    fill(row, await call(`orders/${row.id}/invoice`, { body: { shop: $('#shop').value, fail } }));
    requests++; // A list that is on its way would lack the invoice.
  } catch (error) {
    if (!error.cause?.givenBack) throw error;
    write($('.note', row), `A transaction took ${error.cause.givenBack} and failed on purpose. The rollback gave the number back.`);
  }
}

function fill(row, order) {
  for (const field of row.querySelectorAll('[data-field]')) write(field, order[field.dataset.field] ?? 'none');
  if (!order.invoiceNo) return;
  if (row.contains(document.activeElement)) row.focus({ preventScroll: true }); // Its buttons are about to go.
  row.classList.add('invoiced');
  say(row, '');
}

onClick($('#older'), () => showOlder().catch(() => {})); // The watch reports a list that fails.
watch(loadOrders, $('#list-problem'), 'This list may be out of date.');
