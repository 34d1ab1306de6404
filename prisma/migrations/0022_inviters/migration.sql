-- AlterTable
ALTER TABLE "password_links" ADD COLUMN     "inviterId" INTEGER;

-- CreateTable
CREATE TABLE "inviters" (
    "metalakeId" INTEGER NOT NULL,
    "userId" INTEGER NOT NULL,
    "inviterId" INTEGER NOT NULL,

    CONSTRAINT "inviters_pkey" PRIMARY KEY ("metalakeId","userId")
);

-- AddForeignKey
ALTER TABLE "inviters" ADD CONSTRAINT "inviters_metalakeId_userId_fkey" FOREIGN KEY ("metalakeId", "userId") REFERENCES "users"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;
