// Sample data. The numbers are in a range that is set aside for fiction.
export const CLIENTS = [
  ['novak', 'A. Novak', 'Allergic to ammonia. Patch test before any colour.'],
  ['okafor', 'J. Okafor', 'Likes the window chair, and no talk.'],
  ['silva', 'M. Silva', 'Café au lait. Wedding in June: keep the length.'],
  ['tanaka', 'K. Tanaka', '前髪は短めに。Short fringe.'],
  ['haddad', 'R. Haddad', 'Often ten minutes late. Ring the day before.'],
  ['berg', 'E. Berg', 'Sensitive scalp: lukewarm water only.'],
  ['ivanova', 'P. Ivanova', 'Тёплый блонд, формула 8.3.'],
].map(([id, name, note], place) => ({ id, name, note, phone: `+44 7700 900${101 + place * 111}` }));

/** The smallest PDF that shows a line of text. */
export function consentForm({ name }) {
  const text = `BT /F 18 Tf 60 760 Td (Salon Aurora: colour consent, signed by ${name}) Tj ET`;
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Kids[3 0 R]/Count 1>>',
    '<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>',
    `<</Length ${text.length}>>\nstream\n${text}\nendstream`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
  ];
  let file = '%PDF-1.4\n';
  let index = 'xref\n0 6\n0000000000 65535 f \n';
  for (const [place, object] of objects.entries()) {
    index += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${place + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${file}${index}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`;
}
