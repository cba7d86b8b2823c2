// Screens made of MUI's components as they come. The address's query chooses one.
import {
  AppBar, Autocomplete, Avatar, BottomNavigation, BottomNavigationAction, Button, Checkbox, Chip, CssBaseline, Dialog, DialogActions,
  DialogContent, DialogTitle, Divider, Drawer, FormControlLabel, IconButton, InputAdornment, InputBase, List, ListItem, ListItemButton,
  ListItemIcon, ListItemText, Menu, MenuItem, Paper, Radio, RadioGroup, Rating, Slider, Stack, SvgIcon, Switch, Tab, Tabs, TextField,
  Toolbar, Typography,
} from '@mui/material';
import { ViewTransition, startTransition, useState } from 'react';
import { createRoot } from 'react-dom/client';

const towns = ['Aachen', 'Aarhus', 'Alicante', 'Amsterdam', 'Antwerp', 'Athens', 'Barcelona', 'Basel', 'Bratislava', 'Cardiff', 'Granada', 'Malaga'];

function Profile() {
  return (
    <Stack component="form" spacing={2} sx={{ p: 2 }}>
      <TextField label="Full name" />
      <TextField label="Email" type="email" variant="filled" />
      <TextField label="Password" type="password" variant="standard" helperText="Twelve letters or more" />
      <TextField label="Role" select defaultValue="viewer">
        <MenuItem value="viewer">Viewer</MenuItem>
        <MenuItem value="editor">Editor</MenuItem>
      </TextField>
      <TextField label="Weight" type="number" size="small" slotProps={{ input: { endAdornment: <InputAdornment position="end">kg</InputAdornment> } }} />
      <TextField label="About you" multiline minRows={2} />
      <TextField label="Member since" defaultValue="2019" disabled />
      <Button type="submit" variant="contained">Save</Button>
    </Stack>
  );
}

function Trip() {
  return (
    <Stack spacing={2} sx={{ p: 2 }}>
      <Autocomplete options={towns} renderInput={(input) => <TextField {...input} label="From" />} />
      <Autocomplete multiple options={towns} defaultValue={['Basel']} renderInput={(input) => <TextField {...input} label="Stops" />} />
      <Autocomplete freeSolo options={towns.slice(0, 2)} renderInput={(input) => <TextField {...input} label="To" />} />
    </Stack>
  );
}

function Chat() {
  return (
    <>
      {towns.map((town) => <Typography key={town} sx={{ p: 2 }}>Shall we meet in {town}?</Typography>)}
      <Paper component="form" square sx={{ position: 'fixed', bottom: 0, left: 0, right: 0, display: 'flex', alignItems: 'end', p: 1 }}>
        <InputBase multiline fullWidth maxRows={5} placeholder="Message" />
        <Button type="submit">Send</Button>
      </Paper>
    </>
  );
}

function Team() {
  const [open, setOpen] = useState('');
  const [menu, setMenu] = useState(null);
  const [tab, setTab] = useState(0);
  const close = () => setOpen('');
  return (
    <>
      <Tabs value={tab} onChange={(_, next) => setTab(next)}><Tab label="People" /><Tab label="Billing" /></Tabs>
      {tab === 1 && <TextField label="VAT number" sx={{ m: 2 }} />}
      <Button id="invite" onClick={() => setOpen('invite')}>Invite</Button>
      <Button onClick={(event) => setMenu(event.currentTarget)}>More</Button>
      <Button color="error">Delete team</Button>
      <Menu anchorEl={menu} open={menu !== null} onClose={() => setMenu(null)}>
        <MenuItem onClick={() => { setMenu(null); setOpen('note'); }}>Write a note</MenuItem>
        <MenuItem>Sign out</MenuItem>
      </Menu>
      <Dialog open={open === 'invite'} onClose={close}>
        <DialogTitle>Invite someone</DialogTitle>
        <DialogContent>
          <TextField autoFocus fullWidth margin="dense" label="Email" type="email" />
          <TextField fullWidth margin="dense" label="Greeting" multiline rows={3} />
        </DialogContent>
        <DialogActions><Button onClick={close}>Cancel</Button><Button onClick={close}>Send</Button></DialogActions>
      </Dialog>
      <Drawer anchor="bottom" open={open === 'note'} onClose={close}>
        <Stack spacing={2} sx={{ p: 2 }}><TextField label="Note" /><Button onClick={close}>Save</Button></Stack>
      </Drawer>
    </>
  );
}

function Booking() {
  const [begun, setBegun] = useState(false);
  return (
    <ViewTransition key={String(begun)}>
      <Stack spacing={2} sx={{ p: 2 }}>
        {begun ? <TextField label="Traveller" /> : <Button id="book" onClick={() => startTransition(() => setBegun(true))}>Book</Button>}
      </Stack>
    </ViewTransition>
  );
}

const icon = <SvgIcon><circle cx="12" cy="12" r="9" /></SvgIcon>;

function Filters() {
  return (
    <Stack spacing={1} sx={{ p: 2, pb: 8 }}>
      <TextField label="Search" type="search" slotProps={{ input: { startAdornment: <InputAdornment position="start">{icon}</InputAdornment> } }} />
      <Slider aria-label="Price" defaultValue={30} valueLabelDisplay="auto" />
      <Slider getAriaLabel={(end) => (end ? 'Latest' : 'Earliest')} defaultValue={[8, 20]} max={24} marks step={4} />
      <Rating defaultValue={3} />
      <RadioGroup row defaultValue="Train">{['Train', 'Boat'].map((way) => <FormControlLabel key={way} value={way} label={way} control={<Radio />} />)}</RadioGroup>
      <FormControlLabel control={<Switch />} label="Direct only" />
      <Stack direction="row" spacing={1}><Chip avatar={<Avatar>B</Avatar>} label="Breakfast" onDelete={() => {}} /><Chip label="Pool" onClick={() => {}} /></Stack>
      <Divider />
      <List>
        {towns.slice(0, 3).map((town) => (
          <ListItem key={town} disablePadding secondaryAction={<IconButton aria-label={`Hide ${town}`}>{icon}</IconButton>}>
            <Checkbox slotProps={{ input: { 'aria-label': `Compare ${town}` } }} />
            <ListItemButton><ListItemIcon>{icon}</ListItemIcon><ListItemText primary={town} secondary="Two nights" /></ListItemButton>
          </ListItem>
        ))}
      </List>
      <BottomNavigation showLabels value={0} sx={{ position: 'fixed', bottom: 0, left: 0, right: 0 }}>
        {['Trips', 'Saved'].map((label) => <BottomNavigationAction key={label} label={label} icon={icon} />)}
      </BottomNavigation>
    </Stack>
  );
}

const Screen = { booking: Booking, filters: Filters, profile: Profile, trip: Trip, chat: Chat, team: Team }[location.search.slice(1)];
createRoot(document.getElementById('root')).render(
  <>
    <CssBaseline />
    <AppBar position="sticky"><Toolbar><Typography variant="h6">Travel club</Typography></Toolbar></AppBar>
    <Screen />
  </>,
);
