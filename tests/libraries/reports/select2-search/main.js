import $ from 'jquery';
import select2 from 'select2';
import 'select2/dist/css/select2.css';
select2(window, $);
$('#town').select2({ width: '100%' });
if (VARIANT === 'fixed') $('.select2-container').on('click', () => $('.select2-search__field').focus());
