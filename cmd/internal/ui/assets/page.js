// Every page is drawn by rungcheck from the plan's folder. These scripts keep nothing
// themselves: they send what is typed, and bring the page up to date.

import './forms.js';
import './refresh.js';
import './sources.js';
import './products.js';
import './earlier.js';
import './printing.js';
