import { isGatewayFailure } from '../../core/replies.js';
import { isA } from '../platform/selectors.js';
import type { Answered, Framework } from './framework.js';

type TurboEvent = CustomEvent<{
  formSubmission?: { submitter?: HTMLElement | null };
  fetchResponse?: { response: Response; responseHTML: Promise<string | undefined> };
  success?: boolean;
}>;

export const turbo: Framework = {
  isPreview: () => document.documentElement.hasAttribute('data-turbo-preview'),
  watch(page) {
    const sent = new WeakMap<EventTarget, Answered | undefined>();
    const take = ({ target }: Event): Answered | undefined => {
      const answered = sent.get(target ?? document);
      sent.delete(target ?? document);
      return answered;
    };
    page.on('turbo:before-render', () => page.leaving());
    page.on('turbo:load', () => page.swapped());
    page.on('turbo:submit-start', ({ target: form, detail }: TurboEvent) => {
      if (isA(form, 'Form')) sent.set(form, page.submitting(form, detail.formSubmission?.submitter ?? null));
    });
    page.on('turbo:before-fetch-response', (event: TurboEvent) => {
      const answered = take(event);
      const { fetchResponse } = event.detail;
      if (!answered || !fetchResponse) return;
      const { status, url, redirected, headers } = fetchResponse.response;
      if (isGatewayFailure(status)) event.preventDefault();
      answered({
        ...{ status, url, redirected, header: (name) => headers.get(name) },
        markup: fetchResponse.responseHTML,
        replaces: !headers.get('content-type')?.includes('turbo-stream'),
      });
    });
    // Without a result, another request has taken its place.
    page.on('turbo:submit-end', (event: TurboEvent) => {
      if (event.detail.success === false) take(event)?.({ status: 0 });
    });
  },
};
