'use client';
import { useEffect } from 'react';
import styles from './coupon.module.css';

export function Coupon() {
  useEffect(() => {
    queueMicrotask(() => {
      try {
        navigator.vibrate(20);
      } catch (error) {
        console.error(error);
      }
    });
  }, []);
  return (
    <p className={styles.note} onCopy={() => requestIdleCallback(console.log)}>
      <input id="coupon" className={styles.coupon} aria-label="Coupon" />
    </p>
  );
}
