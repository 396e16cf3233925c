import type { Language } from '../core/language.js';

const en = {
  down: 'The service is down. You can keep reading, but changes cannot be saved.',
  offline: 'You are offline. You can keep reading, but changes cannot be saved.',
  recovering: 'The service is coming back. Changes cannot be saved just yet.',
  back: 'The service is back. Reload to see the latest; what you typed will be kept.',
  unreachable: 'This page could not be loaded just now.',
  saved: 'This is a saved copy from',
  eta: 'Expected back:',
  countdown: 'Reconnecting in',
  blocked: 'That change was not sent. What you typed is still here.',
  restored: 'What you changed here earlier was put back into the form.',
  leftovers: 'This text could not be put back into the page. Copy it if you need it.',
  stopped: 'Live updates have stopped.',
  reconnect: 'Reconnect',
  retry: 'Try now',
  reload: 'Reload',
  discard: 'Discard',
  dismiss: 'Dismiss',
  guardDown: 'Saving is off until the service is back. You can keep typing.',
  guardOffline: 'Saving is off until you are online again. You can keep typing.',
  guardCopy: 'This is a saved copy. Reload the page to save changes.',
};

export type TextName = keyof typeof en;

const ru: Record<TextName, string> = {
  down: 'Сервис недоступен. Читать можно, но сохранить изменения не получится.',
  offline: 'Нет подключения к сети. Читать можно, но сохранить изменения не получится.',
  recovering: 'Сервис возвращается к работе. Сохранять изменения пока нельзя.',
  back: 'Сервис снова работает. Обновите страницу: введённый текст сохранится.',
  unreachable: 'Не удалось загрузить эту страницу.',
  saved: 'Это сохранённая копия от',
  eta: 'Ожидаем восстановления:',
  countdown: 'Подключимся через',
  blocked: 'Изменение не отправлено. Введённый текст остался на месте.',
  restored: 'Изменения, которые вы вносили здесь раньше, возвращены в форму.',
  leftovers: 'Этот текст не удалось вернуть на страницу. Скопируйте его, если он нужен.',
  stopped: 'Автообновление остановлено.',
  reconnect: 'Подключиться',
  retry: 'Проверить сейчас',
  reload: 'Обновить',
  discard: 'Удалить',
  dismiss: 'Закрыть',
  guardDown: 'Сохранение отключено, пока сервис недоступен. Вводить текст можно.',
  guardOffline: 'Сохранение отключено, пока нет сети. Вводить текст можно.',
  guardCopy: 'Это сохранённая копия. Обновите страницу, чтобы сохранить изменения.',
};

export const TEXTS: Record<Language, Record<TextName, string>> = { en, ru };
