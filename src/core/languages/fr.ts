import type { Texts } from './en.js';

/** French, model-translated. */
export default {
  down: 'Le service est indisponible. Vous pouvez continuer à lire, mais les modifications ne peuvent pas être enregistrées.',
  offline:
    'Vous êtes hors ligne. Vous pouvez continuer à lire, mais les modifications ne peuvent pas être enregistrées.',
  recovering:
    'Le service est en cours de rétablissement. Les modifications ne peuvent pas encore être enregistrées.',
  insisting:
    'Le service semble indisponible, mais vous pouvez essayer d’envoyer votre modification. Cela peut prendre un moment.',
  back: 'Le service est rétabli. Actualisez la page pour voir la dernière version\u00a0; votre saisie sera conservée.',
  unreachable: 'Cette page n’a pas pu être chargée pour le moment.',
  saved: 'Ceci est une copie enregistrée ({time}).',
  older: 'Elle est antérieure à votre dernière modification.',
  eta: 'Retour prévu\u00a0: {time}.',
  countdown: 'Reconnexion dans {time}',
  nextCheck: 'Prochaine vérification dans {time}',
  writable: 'Le service est rétabli. Vous pouvez maintenant envoyer votre modification depuis cette page.',
  blocked: 'Cette modification n’a pas été envoyée. Votre saisie est toujours là.',
  unconfirmed:
    'Votre modification a peut-être été enregistrée, mais le serveur ne l’a pas confirmé. Vérifiez avant de la renvoyer.',
  arrived:
    'Votre modification a bien été enregistrée. Cette copie de la page est plus ancienne et ne l’affiche pas.',
  confirmed: 'Votre modification précédente a bien été enregistrée.',
  interrupted:
    'Votre modification n’a pas été envoyée, car vous devez vous connecter. Votre saisie est conservée pour son formulaire.',
  unsent: 'Votre modification précédente n’a pas été envoyée.',
  elsewhere: 'Votre saisie est conservée sur la page {link}',
  restored: 'Ce que vous aviez modifié ici a été remis dans le formulaire.',
  unseen: 'Ce que vous aviez modifié ici a été remis dans un formulaire qui n’est pas encore ouvert.',
  offered: 'Voici ce que vous aviez saisi ici.',
  conflict:
    'Ceci a changé depuis que vous avez commencé, et le formulaire contient l’autre version. Choisissez celle à conserver.',
  leftovers: 'Ceci n’a pas pu être remis dans la page. Copiez-le si vous en avez besoin.',
  attach: 'À joindre de nouveau\u00a0:',
  retype: 'À saisir de nouveau\u00a0:',
  unkept: 'Ce navigateur n’a pas pu conserver votre saisie. Copiez-la avant de quitter la page.',
  yours: 'Votre version',
  theirs: 'Actuellement dans le formulaire',
  choose: 'Utiliser la mienne',
  keep: 'Garder l’autre',
  restore: 'Remettre',
  signedIn:
    'Votre session est toujours ouverte\u00a0: le serveur était indisponible lors de la déconnexion. Déconnectez-vous de nouveau.',
  stopped: 'Les mises à jour en direct sont interrompues.',
  reconnect: 'Reconnecter',
  browse: 'Pages enregistrées',
  retry: 'Essayer maintenant',
  load: 'Charger quand même',
  send: 'Envoyer quand même',
  reload: 'Actualiser',
  discard: 'Supprimer',
  dismiss: 'Fermer',
  guardDown: 'L’enregistrement est désactivé jusqu’au retour du service. Vous pouvez continuer à écrire.',
  guardOffline:
    'L’enregistrement est désactivé jusqu’au retour de la connexion. Vous pouvez continuer à écrire.',
  guardCopy: 'Ceci est une copie enregistrée. Actualisez la page pour enregistrer des modifications.',
  label: 'Rechercher dans les pages enregistrées',
  found: 'Résultats\u00a0: {count}',
  none: 'Aucune page enregistrée ne contient tous ces mots.',
  empty: 'Aucune page n’est enregistrée dans ce navigateur.',
  more: 'Afficher plus',
  linkUnsaved: 'Aucune copie enregistrée.',
  refused: 'Cette page est en lecture seule. La modification n’a pas été envoyée.',
  fallbackDown: 'Le service est indisponible',
  fallbackOffline: 'Vous êtes hors ligne',
  fallbackRecovering: 'Le service est en cours de rétablissement',
  fallbackBack: 'Le site est rétabli',
  fallbackUnsaved: 'Il n’y a pas de copie enregistrée de cette page.',
  fallbackWatching: 'Nous vous préviendrons ici quand le site sera rétabli.',
  fallbackOpen: 'Ouvrir cette page',
  fallbackRetry: 'Réessayer',
  fallbackSaved: 'Pages que vous pouvez encore lire',
  fallbackArrived:
    'Votre modification a bien été enregistrée. Seule la page suivante n’a pas pu être chargée.',
  fallbackUnconfirmed: 'Votre modification a peut-être été enregistrée. Vérifiez avant de la renvoyer.',
  fallbackUnsent: 'Votre modification n’a pas été envoyée. Votre saisie est conservée pour son formulaire.',
  fallbackSignedOut:
    'Vos pages enregistrées ont été supprimées de ce navigateur, mais votre session est peut-être encore ouverte sur le serveur. Déconnectez-vous de nouveau quand le site sera rétabli.',
} satisfies Texts;
