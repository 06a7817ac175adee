// Looks up a tracking code. The placeholder is the latest order's code, and an empty field stands for it.
import { $, act, call, onSubmit, write } from './common.js';

const form = $('#track');
const field = $('#code');

async function track() {
  const code = field.value.trim() || field.placeholder;
  if (!code) throw new Error('Place an order first, and type its tracking code here.');
  const order = await call(`orders/tracking?${new URLSearchParams({ code })}`);
  write($('output', form), `${order.trackingCode} is “${order.item}”, order ${order.orderNo}.`);
}

onSubmit(form, () => act(form, track));
document.addEventListener('orders', ({ detail: [latest] }) => {
  field.placeholder = latest?.trackingCode?.toLowerCase().replace(/-(.{4})/, ' $1 ').replaceAll('0', 'o') ?? '';
});
