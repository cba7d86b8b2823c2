<p>
  <input id="svelte" class="smallest" aria-label="Svelte" />
</p>

<style>
  .smallest {
    font-size: 12px;
  }
</style>
