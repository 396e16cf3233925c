import { MINUTE, SECOND, within } from '../core/time.js';
import { wipeDrafts, wipeStorage } from '../core/wipe-storage.js';
import type { Kit } from './kit.js';
import { lands } from './landing.js';
import { worker } from './scope.js';

/** A sign-out, from its request until the page that it lands on. The worker answers none of that way. */
export class SignOut {
  /** A page has said that its next navigation signs out, which the URL may not show. */
  announced = false;
  readonly #kit: Kit;
  #begunAt = -Infinity;
  #leavingUser: string | undefined;

  constructor(kit: Kit) {
    this.#kit = kit;
  }

  get underWay(): boolean {
    return performance.now() - this.#begunAt < MINUTE;
  }

  /** Until the server has seen the request, other tabs still load as the user who is leaving. */
  isLeaving(user: string): boolean {
    return this.underWay && !!user && user === this.#leavingUser;
  }

  async begin(): Promise<void> {
    this.#begunAt = performance.now();
    const { owner, loaded } = this.#kit;
    const { scope } = worker.registration;
    await loaded;
    this.#leavingUser = owner.record.user ?? this.#leavingUser;
    // A dormant worker's state may only be unreadable, and the copies still there. Deleting creates no storage.
    await Promise.all([this.#kit.dormant ? wipeStorage(scope) : owner.signOut(), wipeDrafts(scope)]);
  }

  end(): void {
    this.#begunAt = -Infinity;
    this.announced = false;
  }

  /** Follows a navigation that was left alone. If it does not land, the backend may be down. */
  async follow(event: FetchEvent): Promise<void> {
    this.announced = false;
    const landed = lands(event).then(async (arrived) => {
      if (arrived) this.end();
      // This forgets the page that was left, with its user and its address.
      await this.#kit.tabs.present();
      return arrived;
    });
    if (!(await within(SECOND, landed)) && !this.#kit.dormant) await this.#kit.incidents.investigate();
  }
}
