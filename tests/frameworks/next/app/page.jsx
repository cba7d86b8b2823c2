import { Coupon } from './Coupon.jsx';
import { Field } from './Field.jsx';

export default function Page() {
  return (
    <main>
      <h1>Checkout</h1>
      <input type="hidden" name="step" />
      <input id="city" className="city" aria-label="City" />
      <Field id="floor" aria-label="Floor" />
      <Coupon />
    </main>
  );
}
