import './form.css';

export function Form() {
  return (
    <p>
      <input id="react" className="small" aria-label="React" />
    </p>
  );
}
