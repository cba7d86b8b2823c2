import { Coupon } from './Coupon.jsx';

export default function Page() {
  return (
    <main>
      <h1>Checkout</h1>
      <input id="city" className="city" aria-label="City" />
      <Coupon />
    </main>
  );
}
