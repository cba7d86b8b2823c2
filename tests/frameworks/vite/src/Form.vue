<template>
  <p>
    <input id="vue" class="smaller" aria-label="Vue" />
  </p>
</template>

<style scoped>
.smaller {
  font-size: 13px;
}
</style>
