const snapshotOf = (client) =>
  JSON.stringify({ data: { client }, memo: { id: 'one', name: 'booking', children: [], errors: [] } });

export const component = `<div wire:id="one" wire:snapshot='${snapshotOf('')}' wire:effects="[]">
  <form wire:submit="save"><input name="client" wire:model="client"><button id="save" type="submit">Save</button></form></div>`;

/** The answer to the component's `save`. */
export const update = ({ user }) => ({
  type: 'application/json',
  body: JSON.stringify({
    components: [
      {
        snapshot: snapshotOf(''),
        effects: { returns: [null], redirect: user ? '/booked' : '/welcome', redirectUsingNavigate: true },
      },
    ],
    assets: [],
  }),
});
