import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { text } from 'node:stream/consumers';

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.map': 'application/json',
  '.pdf': 'application/pdf',
  '.svg': 'image/svg+xml',
};

export function send(response, status, body, extension = '.html', headers = {}) {
  response.writeHead(status, { 'content-type': TYPES[extension], 'cache-control': 'no-store', ...headers });
  response.end(body);
}

export const sendJson = (response, value) => send(response, 200, JSON.stringify(value), '.json');

export const redirect = (response, location, headers) =>
  send(response, 303, '', '.html', { location, ...headers });

export async function sendFile(response, folder, name) {
  const body = await readFile(path.join(import.meta.dirname, folder, path.basename(name))).catch(
    () => undefined,
  );
  if (!body) return send(response, 404, 'Not found');
  send(response, 200, body, path.extname(name), { 'cache-control': 'no-cache' });
}

export const readForm = async (request) => Object.fromEntries(new URLSearchParams(await text(request)));
