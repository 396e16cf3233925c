import { readBody } from '../../core/read-body.js';
import { actionsInJson } from '../../core/sign-out.js';
import { mediaType, syntaxOf } from './responses.js';

const LARGEST_FORM_DATA = 4096;

async function readFields(request: Request): Promise<string | string[][]> {
  const type = mediaType(request.headers);
  if (type === 'application/x-www-form-urlencoded') return request.clone().text();
  if (syntaxOf(type) === 'json') return actionsInJson(await request.clone().text());
  // A page reads its own forms, but not the `FormData` that its scripts send.
  if (type !== 'multipart/form-data' || request.mode === 'navigate') return '';
  const body = await readBody(new Response(request.clone().body), LARGEST_FORM_DATA);
  const fields = await new Response(body, { headers: request.headers }).formData();
  return [...fields].flatMap(([name, value]) => (typeof value === 'string' ? [[name, value]] : []));
}

/** The fields of a form that is being sent, or the actions of a JSON call. An upload is not read. */
export const fieldsOf = async (request: Request): Promise<URLSearchParams> =>
  new URLSearchParams(await readFields(request).catch(() => ''));
