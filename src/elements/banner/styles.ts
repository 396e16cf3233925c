import { css } from '../../page/platform/page-styles.js';

export const bannerStyles = css`
  :host(:state(docked)) {
    height: var(--_room, 0);
  }
  :host(:state(docked):not(:state(holding))) {
    position: absolute;
  }
  .box {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px 16px;
    padding: 10px 16px;
  }
  .box[popover] {
    position: fixed;
    inset: auto 0;
    width: auto;
    margin: 0;
    border-block: 0;
    border-inline-end: 0;
    max-height: 50dvh;
    overflow: auto;
    box-shadow: 0 0 8px #0004;
  }
  .box[popover]:has(saved-pages) {
    max-height: 90dvh;
  }
  [role='status'] {
    flex: 1 1 32em;
  }
  p {
    display: inline-block;
    margin: 0;
  }
  .strong {
    display: block;
    font-weight: 600;
  }
  p + .strong,
  [role='timer'] + .strong {
    margin-top: 4px;
  }
  .actions {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px 12px;
  }
  /* With no room beside the text, they would part a draft from the sentence about it. */
  @media (max-width: 40em) {
    .box:not(:has(saved-pages)) > .actions {
      order: 1;
    }
  }
  [role='timer'] {
    font-variant-numeric: tabular-nums;
  }
  button {
    min-height: 34px;
    padding: 0 14px;
    border: 1px solid var(--offline-mode-accent, var(--_accent));
    border-radius: 6px;
    background: none;
    color: inherit;
    font: inherit;
    font-weight: 600;
    cursor: pointer;
  }
  button:hover {
    background: #8883;
  }
  button[aria-disabled='true'] {
    cursor: progress;
    border-style: dashed;
  }
  button[part~='dismiss'] {
    border-color: transparent;
    font-weight: 400;
  }
  :focus-visible {
    outline: 2px solid;
    outline-offset: 2px;
  }
  a {
    color: inherit;
  }
  saved-pages {
    flex-basis: 100%;
    /* Fixed, so that the page does not jump with each letter. */
    height: min(22em, 40dvh);
    overflow: auto;
    /* Room for the focus rings. */
    margin: -4px;
    padding: 4px;
  }
  .draft {
    display: grid;
    flex-basis: 100%;
    gap: 6px;
    min-width: 0;
  }
  .draft p {
    display: block;
  }
  .values,
  .item {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 16px;
  }
  .item > .actions {
    flex-basis: 100%;
  }
  .value {
    flex: 1 1 14em;
    min-width: 0;
  }
  .short {
    flex: 0 1 auto;
  }
  textarea,
  .rich {
    display: block;
    box-sizing: border-box;
    width: 100%;
    max-height: 9em;
    padding: 2px 6px;
    border: 1px solid #8888;
    border-radius: 4px;
    overflow: auto;
    background: #8881;
    color: inherit;
    font: inherit;
  }
  .rich {
    user-select: all;
    -webkit-user-select: all;
  }
  .rich * {
    max-width: 100%;
    margin-block: 0;
  }
`;
