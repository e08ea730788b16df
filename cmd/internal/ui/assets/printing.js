// A browser prints the page's address in the margin, and keeps its links in a PDF. The address may
// hold the key, so it is taken out for as long as printing lasts. The links are relative, and follow.

import { here, root } from './server.js';

addEventListener('beforeprint', () => history.replaceState(null, '', here.pathname.replace(root.pathname, '/')));
addEventListener('afterprint', () => history.replaceState(null, '', here));
