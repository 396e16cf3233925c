import { css } from '../../page/platform/page-styles.js';

export const savedPagesStyles = css`
  :host {
    display: block;
    overflow-wrap: anywhere;
  }
  :host([hidden]) {
    display: none;
  }
  input {
    display: block;
    box-sizing: border-box;
    width: 100%;
    margin-top: 0.25em;
    padding: 0.4em 0.6em;
    font: inherit;
  }
  p {
    margin: 0;
  }
  [role='status'] {
    margin-block: 0.5em;
  }
  ul {
    margin: 0;
    padding: 0;
  }
  li {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 0 1em;
    padding: 0.5em 0;
    border-top: 1px solid #8886;
  }
  a {
    justify-self: start;
    color: inherit;
    font-weight: 600;
  }
  li p {
    grid-column: 1 / -1;
  }
  time,
  [part='address'] {
    font-size: 0.875em;
  }
  [part='address'] {
    opacity: 0.8;
  }
  button {
    padding: 0.4em 1em;
    font: inherit;
  }
`;
