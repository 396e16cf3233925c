import type { Problem } from '../../core/problem.js';
import type { Snapshot } from '../../core/protocol.js';
import type { Settings } from '../../core/settings.js';
import type { Link } from '../link/link.js';
import { localTranslations } from '../no-worker/local-texts.js';
import { useSource, type TextSource } from './phrasebook.js';

/** Makes a session the source of the page's texts. Call the result whenever its settings or its snapshot change. */
export function supplyTexts(
  session: { link: Link; settings: Settings; snapshot: Snapshot },
  report: (problem: Problem) => void,
  signal: AbortSignal,
): () => void {
  let edition: string | undefined;
  return () => {
    const { textsUrl } = session.settings;
    const { textsReadAt } = session.snapshot;
    if (signal.aborted || edition === (edition = [textsUrl, textsReadAt].join())) return;
    const source: TextSource = {
      isPlain: !textsUrl && !textsReadAt,
      ask: async (tag) =>
        (await session.link.call('texts', tag)) ??
        (signal.aborted ? undefined : localTranslations(tag, session, report)),
    };
    useSource(source, signal);
  };
}
