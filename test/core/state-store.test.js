import { expect } from '@esm-bundle/chai';
import { StateStore } from '../../src/core/state-store.ts';
import { wipeStorage } from '../../src/core/wipe-storage.ts';

const SCOPE = `${location.origin}/state-store/`;

describe('the state store', () => {
  const { put } = IDBObjectStore.prototype;
  afterEach(() => {
    IDBObjectStore.prototype.put = put;
    return wipeStorage(SCOPE);
  });

  it('counts as written only when every record saved so far is committed', async () => {
    const committed = [];
    IDBObjectStore.prototype.put = function (value, name) {
      this.transaction.addEventListener('complete', () => committed.push(name));
      return put.call(this, value, name);
    };
    const store = new StateStore(SCOPE);
    store.save('owner', 'alice');
    store.save('tabs', {});
    await store.written;
    expect(committed).to.deep.equal(['owner', 'tabs']);
  });
});
