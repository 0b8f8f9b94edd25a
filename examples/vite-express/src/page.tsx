import { Alert, Paper, Stack, Typography } from "@mui/material";
import { OrielChat } from "@oriel/react";
import "@oriel/react/styles.css";

export function Page() {
  return (
    <Stack component="main" spacing={2} sx={{ height: "100dvh", maxWidth: 800, mx: "auto", p: 2 }}>
      <Typography component="h1" variant="h5">
        Your product
      </Typography>
      <Alert severity="warning">The login is a stand-in. Replace login.ts before you deploy.</Alert>
      <Paper variant="outlined" sx={{ flex: 1, minHeight: 0, overflow: "hidden" }}>
        <OrielChat runtimeUrl="/api/oriel" suggestions={["Call clock__get-time"]} />
      </Paper>
    </Stack>
  );
}
