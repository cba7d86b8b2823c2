import '@vaadin/combo-box';
document.querySelector('vaadin-combo-box').items = Array.from({ length: 30 }, (_, i) => `Platform ${i + 1}`);
