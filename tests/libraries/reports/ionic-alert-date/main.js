import { initialize } from '@ionic/core/components';
import { defineCustomElement } from '@ionic/core/components/ion-alert.js';
import '@ionic/core/css/core.css';
initialize({ mode: 'ios', animated: false });
defineCustomElement();
const alert = Object.assign(document.createElement('ion-alert'), { header: 'Born', inputs: [{ type: 'date' }], buttons: ['OK'], isOpen: true });
document.body.append(alert);
