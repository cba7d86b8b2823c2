export function Field({ id, ...others }) {
  return (
    <p>
      <input id={id} style={{ fontSize: 13 }} {...others} />
    </p>
  );
}
