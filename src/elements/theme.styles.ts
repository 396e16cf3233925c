import { css } from '../page/platform/page-styles.js';

/** The colours that the banner and the guard's notice share. */
export const theme = css`
  .box {
    --_background: #fff7e6;
    --_color: #3d2a00;
    --_accent: #a15c00;
    box-sizing: border-box;
    border-inline-start: 4px solid var(--offline-mode-accent, var(--_accent));
    border-radius: var(--offline-mode-radius, 0);
    background: var(--offline-mode-background, var(--_background));
    color: var(--offline-mode-color, var(--_color));
    font: var(--offline-mode-font, 400 15px/1.45 system-ui, sans-serif);
    letter-spacing: normal;
    text-align: start;
    text-transform: none;
    white-space: normal;
    overflow-wrap: anywhere;
  }
  .good {
    --_background: #e9f7ee;
    --_color: #0d3b1e;
    --_accent: #1a7440;
  }
  @media (prefers-color-scheme: dark) {
    .box {
      --_background: #33270f;
      --_color: #fdeecb;
      --_accent: #f5b94e;
    }
    .good {
      --_background: #12301e;
      --_color: #d7f5e1;
      --_accent: #6fd69a;
    }
  }
  @media (forced-colors: active) {
    .box {
      border: 2px solid;
    }
  }
  /* A slot takes its direction from the host, whatever the site has put into it. */
  bdi:not([dir]) {
    unicode-bidi: plaintext;
  }
`;
