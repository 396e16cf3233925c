const BACKEND = {
  healthy: 'healthy',
  502: 'answering 502',
  hang: 'hanging',
  database: 'answering 500 without its database',
  slow: 'slow, but working',
  after: 'healthy until it has saved the next booking',
  refuse: 'refusing connections',
};

async function refresh(options) {
  const { backend, live, requests, status } = await (await fetch('/control', options)).json();
  const texts = {
    backend: BACKEND[backend] + (live ? '' : ', without live updates'),
    requests: String(requests),
    status: JSON.stringify(status, null, 2),
  };
  for (const [id, text] of Object.entries(texts)) {
    const element = document.getElementById(id);
    if (element.textContent !== text) element.textContent = text;
  }
}

document.querySelector('form').addEventListener('submit', (event) => {
  event.preventDefault();
  refresh({ method: 'POST', body: new URLSearchParams({ action: event.submitter.value }) });
});

refresh();
setInterval(refresh, 1000);
