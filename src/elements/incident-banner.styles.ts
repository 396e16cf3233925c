import { css } from 'lit';

export const bannerStyles = css`
  :host {
    display: block;
  }
  /* Out of the flow, so that it takes no gap in a grid, but still rendered: its live region must exist. */
  :host(:not(:state(shown))),
  :host(:state(docked)) {
    position: absolute;
  }
  :host([hidden]) {
    display: none;
  }
  :host(:state(docked)) {
    position: fixed;
    inset-inline: 0;
    z-index: var(--offline-mode-z-index, 2147483647);
  }
  .box {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px 16px;
    padding: 10px 16px;
  }
  :host(:state(docked)) .box {
    max-height: 50vh;
    overflow: auto;
    box-shadow: 0 0 8px #0004;
  }
  [role='status'] {
    flex: 1 1 240px;
  }
  p {
    display: inline-block;
    margin: 0;
  }
  .strong {
    display: block;
    font-weight: 600;
  }
  .actions {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px 12px;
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
  .leftovers {
    flex-basis: 100%;
  }
  textarea {
    display: block;
    box-sizing: border-box;
    width: 100%;
    margin-block: 2px 8px;
    font: inherit;
  }
`;
