// A search for rooms, made of React Aria's slider and select, which asks a server that may fail.
import { createContext, memo, useContext, useState } from 'react';
import { Button, Label, ListBox, ListBoxItem, Popover, Select, SelectValue, Slider, SliderOutput, SliderThumb, SliderTrack } from 'react-aria-components';
import { createRoot } from 'react-dom/client';
import './page.css';

const Town = createContext('');
Town.displayName = 'Town';

const Heading = memo(function Heading() {
  return <h1>Rooms in {useContext(Town)}</h1>;
});

const Logo = memo(function Logo() {
  return <p>Travel club</p>;
});

function SmallPrint() {
  return <p>Prices are for one night.</p>;
}

function Rooms({ found }) {
  if (found.error) return <p role="alert">{found.error}</p>;
  return <ul>{found.rooms.map((room) => <li key={room}>{room}</li>)}</ul>;
}

function Booking() {
  const [town, setTown] = useState('Basel');
  const [price, setPrice] = useState(100);
  const [found, setFound] = useState({ rooms: [] });
  const search = async () => {
    const reply = await fetch(`/api/rooms?town=${town}&price=${price}`);
    setFound(reply.ok ? { rooms: await reply.json() } : { error: `The search failed with ${reply.status}. Try again.` });
  };
  return (
    <Town value={town}>
      <Logo />
      <Heading />
      <Select selectedKey={town} onSelectionChange={setTown}>
        <Label>Town</Label> <Button><SelectValue /></Button>
        <Popover style={{ background: 'white', border: '1px solid' }}>
          <ListBox>{['Basel', 'Cardiff', 'Granada'].map((name) => <ListBoxItem key={name} id={name} style={{ padding: 12 }}>{name}</ListBoxItem>)}</ListBox>
        </Popover>
      </Select>
      <Slider value={price} onChange={setPrice} maxValue={300} step={50} style={{ width: 300, margin: 20 }}>
        <Label>Highest price</Label> <SliderOutput />
        <SliderTrack style={{ height: 30, background: '#ddd' }}><SliderThumb style={{ top: 15, width: 28, height: 28, background: 'navy' }} /></SliderTrack>
      </Slider>
      <Button onPress={search}>Search</Button>
      <Rooms found={found} />
      <SmallPrint />
    </Town>
  );
}

createRoot(document.getElementById('root')).render(<Booking />);
